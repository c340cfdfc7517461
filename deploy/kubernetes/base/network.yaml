# Only the webhook is public. Reach the admin pages with: kubectl -n saywhy port-forward service/receiver 8000
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: webhook
spec:
  # Controllers ignore an Ingress of another class. List yours with: kubectl get ingressclass
  ingressClassName: nginx
  tls:
    - hosts: [saywhy.example.com]
      secretName: saywhy-tls
  rules:
    - host: saywhy.example.com
      http:
        paths:
          - path: /webhook
            pathType: Exact
            backend:
              service: {name: receiver, port: {name: http}}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: stores
spec:
  podSelector:
    matchExpressions:
      - {key: app, operator: In, values: [postgres, redis]}
  policyTypes: [Ingress]
  ingress:
    - from:
        - podSelector:
            matchLabels: {uses: stores}
