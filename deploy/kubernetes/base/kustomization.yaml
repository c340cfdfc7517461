# The Secrets `saywhy` and `saywhy-key` are yours to create: see docs/deploying.md.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: saywhy
resources:
  - namespace.yaml
  - receiver.yaml
  - worker.yaml
  - retrainer.yaml
  - postgres.yaml
  - redis.yaml
  - network.yaml
