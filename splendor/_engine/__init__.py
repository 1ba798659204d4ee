"""The native engine. Only its enums are modules; the rest is compiled into the kernels."""
