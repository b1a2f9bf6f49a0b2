# The API, its sidecar and a worker.
apiVersion: v1
kind: Service
metadata: { name: api }
spec: { ports: [{ port: 80 }] }
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: api
spec:
  replicas: 3
  template:
    spec:
      terminationGracePeriodSeconds: 45 # longer than any request
      containers:
        - name: app
          image: {{ .Values.image }}:{{ .Values.tag | default "latest" }}
          lifecycle:
            preStop:
              exec: { command: [/bin/sh, -c, "sleep 5"] }
          readinessProbe: &probe
            httpGet: { path: /ready, port: 8080 }
          livenessProbe:
            <<: *probe
            periodSeconds: 5
            failureThreshold: 0
          resources:
            limits: { memory: 512M }
        - name: proxy
          image: proxy
---
