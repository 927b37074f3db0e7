# A DomainMapping's name is the domain that it serves.
apiVersion: serving.knative.dev/v1beta1
kind: DomainMapping
metadata:
  name: shop-mapping
  namespace: prod
spec:
  ref: {apiVersion: serving.knative.dev/v1, kind: Service, name: shop}
