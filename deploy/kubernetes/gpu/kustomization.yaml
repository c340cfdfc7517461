# The base, with one GPU worker in place of the CPU workers. The two kinds give slightly different scores, so saywhy
# does not let them take checks at the same time.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: saywhy
resources:
  - ../base
  - worker.yaml
replicas:
  - {name: worker, count: 0}
