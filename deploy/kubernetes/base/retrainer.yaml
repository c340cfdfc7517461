apiVersion: apps/v1
kind: Deployment
metadata:
  name: retrainer
spec:
  replicas: 1
  strategy: {type: Recreate}
  selector:
    matchLabels: {app: retrainer}
  template:
    metadata:
      labels: {app: retrainer, uses: stores}
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        runAsGroup: 10001
        fsGroup: 10001
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: retrainer
          image: saywhy:train
          args: [worker, --queue, retrain]
          envFrom:
            - secretRef: {name: saywhy}
          resources:
            requests: {cpu: 1, memory: 2Gi}
            limits: {memory: 6Gi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: data, mountPath: /data}
            - {name: tmp, mountPath: /tmp}
      volumes:
        - {name: data, emptyDir: {}}
        - {name: tmp, emptyDir: {}}
