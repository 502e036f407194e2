#include "mrtool/input/paths.h"

#include "mrtool/base/buffer.h"
#include "mrtool/input/decompressor.h"

#include <dirent.h>
#include <errno.h>
#include <sys/stat.h>
#include <unistd.h>

static struct stat inspect(const char *path) {
    struct stat status;
    if ((is_standard_stream(path) ? fstat(STDIN_FILENO, &status) : stat(path, &status)) != 0)
        fail_to("read", path);
    return status;
}

static int compare_paths(const void *left, const void *right) {
    return strcmp(*(const char *const *)left, *(const char *const *)right);
}

static void add_folder(Paths *paths, const char *path) {
    DIR *folder = opendir(path);
    if (!folder) fail_to("read", path);
    size_t first = paths->list.count;
    Buffer joined = {0};
    for (const struct dirent *entry; errno = 0, (entry = readdir(folder)); joined.length = 0) {
        if (entry->d_name[0] == '.' || entry->d_name[0] == '_') continue;
        buffer_print(&joined, "%s%s%s", path, path[strlen(path) - 1] == '/' ? "" : "/", entry->d_name);
        ARRAY_PUSH(paths->list, arena_copy(&paths->arena, buffer_text(&joined)).bytes);
    }
    if (errno || closedir(folder) != 0) fail_to("read", path);
    buffer_free(&joined);
    if (paths->list.count > first)
        qsort(paths->list.items + first, paths->list.count - first, sizeof(char *), compare_paths);
}

void paths_expand(Paths *paths, const char *const *arguments, size_t count) {
    *paths = (Paths){0};
    if (count == 0) ARRAY_PUSH(paths->list, "-");
    for (size_t i = 0; i < count; i++) {
        if (!is_standard_stream(arguments[i]) && S_ISDIR(inspect(arguments[i]).st_mode))
            add_folder(paths, arguments[i]);
        else
            ARRAY_PUSH(paths->list, arguments[i]);
    }
    bool is_size_known = true;
    paths->sizes = arena_allocate(&paths->arena, paths->list.count * sizeof *paths->sizes);
    for (size_t i = 0; i < paths->list.count; i++) {
        struct stat status = inspect(paths->list.items[i]);
        if (S_ISDIR(status.st_mode)) {
            fail(STATUS_FAILED,
                 "%s: a folder inside an input folder is not read (name it, or its files, as input)",
                 shown_name(paths->list.items[i]).string);
        }
        bool has_size = S_ISREG(status.st_mode) && !compressed_extension_length(paths->list.items[i]);
        is_size_known &= has_size;
        paths->sizes[i] = has_size ? (uint64_t)status.st_size : UINT64_MAX;
        paths->total_size += (uint64_t)status.st_size;
    }
    if (!is_size_known) paths->total_size = 0;
}

void paths_free(Paths *paths) {
    ARRAY_FREE(paths->list);
    arena_free(&paths->arena);
}

bool paths_read_terminal(const Paths *paths) {
    for (size_t i = 0; i < paths->list.count; i++) {
        if (is_standard_stream(paths->list.items[i])) return isatty(STDIN_FILENO);
    }
    return false;
}
