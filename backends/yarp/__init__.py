"""YARP, the iCub's middleware."""
