import sys

from partitioners.python.traffic_command import PACKAGE

sys.path.insert(0, str(PACKAGE))
