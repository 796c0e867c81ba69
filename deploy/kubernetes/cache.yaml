# One cache folder for all replicas, so that each knows the others' result handles.
# It needs a storage class that offers ReadWriteMany.
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: apishelf-cache
spec:
  accessModes: [ReadWriteMany]
  resources:
    requests:
      storage: 2Gi
