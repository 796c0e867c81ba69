apiVersion: v1
kind: Service
metadata:
  name: apishelf
spec:
  selector:
    app.kubernetes.io/name: apishelf
  ports:
    - name: http
      port: 80
      targetPort: http
