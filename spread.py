from pyport import base

base.set_seed(1)
x = base.rgamma(20, shape=2)
spread = x.std()
