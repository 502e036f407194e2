/* The files of an output folder, named as Hadoop names them. */
#ifndef MRTOOL_OUTPUT_PART_FOLDER_H
#define MRTOOL_OUTPUT_PART_FOLDER_H

#include "mrtool/base/basics.h"

#define SUCCESS_NAME "_SUCCESS"

typedef struct {
    char string[16];
} PartName;

/* Async-signal-safe. */
PartName part_name(size_t part);

typedef enum { FOLDER_EMPTY, FOLDER_OF_PARTS, FOLDER_OF_OTHERS } FolderContent;

FolderContent folder_content(const char *path);

/* Removes the parts and the marker, and then the folder if nothing else has come into it. */
void remove_part_folder(const char *path);

#endif
