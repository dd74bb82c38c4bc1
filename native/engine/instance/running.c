#include "instance/running.h"

THREAD_LOCAL struct instance *running;
