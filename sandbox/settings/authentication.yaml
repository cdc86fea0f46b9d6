# Kubernetes 1.30 to 1.33 do not know v1.
apiVersion: apiserver.config.k8s.io/v1beta1
kind: AuthenticationConfiguration
jwt:
  - issuer:
      url: {{ quote .Issuer }}
      audiences: [{{ quote .ClientID }}]
      certificateAuthority: {{ quote .CA }}
    claimMappings:
      username: {claim: preferred_username, prefix: "oidc:"}
      groups: {claim: groups, prefix: "oidc:"}
