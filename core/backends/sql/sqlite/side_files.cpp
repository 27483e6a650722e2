#include "core/backends/sql/sqlite/side_files.h"

#include <QFile>
#include <QFileInfo>

#include <fcntl.h>
#include <grp.h>
#include <pwd.h>
#include <sqlite3.h>
#include <string_view>
#include <sys/stat.h>
#include <unistd.h>
#include <vector>

namespace ledgerdesk {

namespace {

bool isInGroup(uid_t user, gid_t group)
{
    passwd entry{};
    passwd* found = nullptr;
    std::array<char, 4096> texts{};
    if (getpwuid_r(user, &entry, texts.data(), texts.size(), &found) != 0 || !found)
        return false;
    std::vector<gid_t> groups(1024);
    int count = static_cast<int>(groups.size());
    return getgrouplist(entry.pw_name, entry.pw_gid, groups.data(), &count) >= 0 &&
           std::ranges::contains(groups.begin(), groups.begin() + count, group);
}

/// SQLite gives them the database's permissions, and as root its owner.
bool ownerCouldWrite(const struct stat& database)
{
    if (geteuid() == 0 || geteuid() == database.st_uid)
        return (database.st_mode & S_IWUSR) != 0;
    const bool byGroup = (database.st_mode & S_IWGRP) != 0 &&
                         group_member(database.st_gid) + (getegid() == database.st_gid ? 1 : 0) > 0 &&
                         (database.st_uid == 0 || isInGroup(database.st_uid, database.st_gid));
    return byGroup || (database.st_mode & (S_IWGRP | S_IWOTH)) == (S_IWGRP | S_IWOTH);
}

int openGuarded(const char* path, int flags, int mode)
{
    const std::string_view name(path);
    struct stat database{};
    if ((flags & O_CREAT) == 0 || !(name.ends_with("-wal") || name.ends_with("-shm")) ||
        stat(std::string(name.substr(0, name.size() - 4)).c_str(), &database) != 0)
        return open(path, flags, mode);
    if (!ownerCouldWrite(database))
        return open(path, flags & ~O_CREAT);
    const int file = open(path, flags, mode);
    if (file >= 0)
        std::ignore = fchown(file, -1, database.st_gid);
    return file;
}

auto stampOf(const QString& path)
{
    struct stat file{};
    stat(QFile::encodeName(path).constData(), &file);
    return std::tuple{file.st_ino, file.st_size, file.st_mtim.tv_sec, file.st_mtim.tv_nsec};
}

} // namespace

void guardSideFiles()
{
    sqlite3_vfs* files = sqlite3_vfs_find(nullptr);
    files->xSetSystemCall(files, "open", reinterpret_cast<sqlite3_syscall_ptr>(openGuarded));
}

bool lacksSideFiles(const QString& path)
{
    const QString real = QFileInfo(path).canonicalFilePath();
    return !QFile::exists(real + "-wal") && !QFile::exists(real + "-journal");
}

bool watchImmutable(sqlite3* database, const QString& path, ConnectionInfo& info)
{
    sqlite3_file* file = nullptr;
    sqlite3_file_control(database, "main", SQLITE_FCNTL_FILE_POINTER, static_cast<void*>(&file));
    if (file->pMethods->xLock(file, SQLITE_LOCK_SHARED) != SQLITE_OK)
        return false;
    info.wasOverwritten = [path, stamp = stampOf(path)] { return stampOf(path) != stamp; };
    info.isOutdated = [path, overwritten = info.wasOverwritten] { return overwritten() || !lacksSideFiles(path); };
    return lacksSideFiles(path);
}

} // namespace ledgerdesk
