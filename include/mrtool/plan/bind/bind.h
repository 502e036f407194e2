/* Binding a request to a file: describe it, bind the job to each reading, and take the one that is left. */
#ifndef MRTOOL_PLAN_BIND_BIND_H
#define MRTOOL_PLAN_BIND_BIND_H

#include "mrtool/input/layout.h"
#include "mrtool/plan/request.h"

/* A Binder, whose context is a Request. */
bool bind_request(const void *request, const Head *head, Layout *layout, Error *error);

#endif
