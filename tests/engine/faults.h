/* Faults for the C library's calls, put in by the linker's --wrap. They do nothing until one is armed. */
#ifndef MRTOOL_TESTS_ENGINE_FAULTS_H
#define MRTOOL_TESTS_ENGINE_FAULTS_H

#include "mrtool/base/basics.h"

#include <stdatomic.h>

typedef enum {
    CALL_NONE,
    CALL_ALLOCATE,
    CALL_READ,
    CALL_WRITE,
    CALL_FSYNC,
    CALL_CLOSE,
    CALL_RENAME
} LibraryCall;

typedef struct {
    LibraryCall call;
    unsigned countdown;   /* that call fails when this many have succeeded... */
    int signal;           /* ...or instead, if this is set, the process gets it */
    const char *cut_file; /* ...or this file is truncated */
    bool stutters;        /* reads and writes are short, and every other one is interrupted */
    bool cannot_exchange; /* as on a file system with plain renames only */
    atomic_uint calls;    /* of that kind so far */
} Fault;

/* The fault should lie in shared memory if a parent is to see its count. */
void arm_fault(Fault *fault);

#endif
