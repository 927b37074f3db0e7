pinIngressClass: true
