apiVersion: v1
kind: Namespace
metadata:
  name: saywhy
  labels:
    pod-security.kubernetes.io/enforce: restricted
