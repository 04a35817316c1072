"""Jobs that write, and the faults that they must survive. injector.cpp brings those about."""
