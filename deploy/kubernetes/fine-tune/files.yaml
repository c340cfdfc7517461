# The Job's volume, and an idle pod through which to copy the corpus in and to activate the result.
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: fine-tune
spec:
  accessModes: [ReadWriteOnce]
  resources:
    requests: {storage: 50Gi}
---
apiVersion: v1
kind: Pod
metadata:
  name: fine-tune-files
  labels: {uses: stores}
spec:
  restartPolicy: Never
  terminationGracePeriodSeconds: 1
  automountServiceAccountToken: false
  enableServiceLinks: false
  securityContext:
    runAsNonRoot: true
    runAsUser: 10001
    runAsGroup: 10001
    fsGroup: 10001
    seccompProfile: {type: RuntimeDefault}
  containers:
    - name: files
      image: saywhy:cpu
      command: [sleep, "7200"]
      envFrom:
        - secretRef: {name: saywhy}
      resources:
        requests: {cpu: 100m, memory: 256Mi}
        limits: {memory: 4Gi}
      securityContext:
        allowPrivilegeEscalation: false
        readOnlyRootFilesystem: true
        capabilities: {drop: [ALL]}
      volumeMounts:
        - {name: files, mountPath: /data}
        - {name: tmp, mountPath: /tmp}
  volumes:
    - name: files
      persistentVolumeClaim: {claimName: fine-tune}
    - {name: tmp, emptyDir: {}}
