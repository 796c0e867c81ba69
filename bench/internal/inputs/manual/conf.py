project = "Manual"
