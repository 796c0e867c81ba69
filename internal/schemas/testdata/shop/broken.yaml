type: [
