# The base, and one worker that runs the model on a GPU. It takes jobs from the same queue as the others.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: saywhy
resources:
  - ../base
  - worker.yaml
