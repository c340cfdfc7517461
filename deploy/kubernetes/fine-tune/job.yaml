# Fine-tunes one model on one A100. It reads /data/corpus and writes the bundle to /data/runs/model.
# A pod that is evicted resumes from its checkpoints. Any name from `saywhy train --list` can replace `saywhy`.
apiVersion: batch/v1
kind: Job
metadata:
  name: fine-tune
spec:
  backoffLimit: 3
  activeDeadlineSeconds: 21600
  podFailurePolicy:
    rules:
      # A collapsed run (1) or a mistake in the files (2) would only repeat itself.
      - action: FailJob
        onExitCodes: {operator: In, values: [1, 2]}
      - action: Ignore
        onPodConditions: [{type: DisruptionTarget, status: "True"}]
  template:
    spec:
      restartPolicy: Never
      automountServiceAccountToken: false
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        runAsGroup: 10001
        fsGroup: 10001
        seccompProfile: {type: RuntimeDefault}
      affinity:
        nodeAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            # Either will do: NVIDIA's GPU Operator sets the first label, and GKE the second.
            nodeSelectorTerms:
              - matchExpressions:
                  - key: nvidia.com/gpu.product
                    operator: In
                    values: [NVIDIA-A100-SXM4-40GB, NVIDIA-A100-PCIE-40GB, NVIDIA-A100-SXM4-80GB, NVIDIA-A100-80GB-PCIe]
              - matchExpressions:
                  - key: cloud.google.com/gke-accelerator
                    operator: In
                    values: [nvidia-tesla-a100, nvidia-a100-80gb]
      tolerations:
        - {key: nvidia.com/gpu, operator: Exists, effect: NoSchedule}
      containers:
        - name: train
          image: saywhy:gpu
          args:
            - train
            - saywhy
            - --data=/data/corpus/train.jsonl.gz
            - --data=/data/corpus/contrast.jsonl
            - --validation=/data/corpus/validation.jsonl.gz
            - --precision=mixed_bfloat16
            - --out=/data/runs/model
          resources:
            requests: {cpu: 4, memory: 16Gi}
            limits: {memory: 32Gi, nvidia.com/gpu: 1}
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
