userInfo:
  username: system:serviceaccount:shop:deployer
