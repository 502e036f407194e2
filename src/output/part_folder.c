#include "mrtool/output/part_folder.h"

#include "mrtool/base/message.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

PartName part_name(size_t part) {
    PartName name = {"part-r-00000"};
    for (size_t at = sizeof "part-r-00000" - 1; at > sizeof "part-r-" - 1; part /= 10)
        name.string[--at] = (char)('0' + part % 10);
    return name;
}

static bool is_output_file(DIR *folder, const char *name) {
    Text number = text_of(name);
    uint64_t ignored;
    struct stat status;
    bool is_part = text_take(&number, TEXT("part-r-")) && number.length == 5 &&
                   text_to_count(number, UINT64_MAX, &ignored);
    return (is_part || strcmp(name, SUCCESS_NAME) == 0) &&
           fstatat(dirfd(folder), name, &status, AT_SYMLINK_NOFOLLOW) == 0 && S_ISREG(status.st_mode);
}

FolderContent folder_content(const char *path) {
    DIR *folder = opendir(path);
    if (!folder) fail_to("read", path);
    FolderContent content = FOLDER_EMPTY;
    for (const struct dirent *entry; errno = 0, content != FOLDER_OF_OTHERS && (entry = readdir(folder));) {
        if (strcmp(entry->d_name, ".") == 0 || strcmp(entry->d_name, "..") == 0) continue;
        content = is_output_file(folder, entry->d_name) ? FOLDER_OF_PARTS : FOLDER_OF_OTHERS;
    }
    if (errno || closedir(folder) != 0) fail_to("read", path);
    return content;
}

void remove_part_folder(const char *path) {
    DIR *folder = opendir(path);
    for (const struct dirent *entry; folder && (entry = readdir(folder));) {
        if (is_output_file(folder, entry->d_name)) unlinkat(dirfd(folder), entry->d_name, 0);
    }
    if (folder) closedir(folder);
    if (rmdir(path) != 0)
        note("the earlier output could not be removed, and is now %s: %s", shown_name(path).string,
             strerror(errno));
}
