#include "measure/stash.hpp"

#include <cstdio>
#include <fstream>

namespace msb {

namespace {

void write_size(std::ostream &file, size_t size) {
    file.write(reinterpret_cast<const char *>(&size), sizeof size);
}

size_t read_size(std::istream &file) {
    size_t size = 0;
    file.read(reinterpret_cast<char *>(&size), sizeof size);
    return file ? size : 0;
}

} // namespace

void stash(const std::string &path, const std::vector<ByteList> &lists) {
    std::ofstream file(path, std::ios::binary);
    write_size(file, lists.size());
    for (const ByteList &list : lists) {
        write_size(file, list.size());
        for (const Bytes &bytes : list) {
            write_size(file, bytes.size());
            file.write(reinterpret_cast<const char *>(bytes.data()), std::ssize(bytes));
        }
    }
    file.close();
    if (!file) std::remove(path.c_str());
}

std::optional<std::vector<ByteList>> unstash(const std::string &path) {
    std::ifstream file(path, std::ios::binary);
    std::vector<ByteList> lists(read_size(file));
    for (ByteList &list : lists) {
        list.resize(read_size(file));
        for (Bytes &bytes : list) {
            bytes.resize(read_size(file));
            file.read(reinterpret_cast<char *>(bytes.data()), std::ssize(bytes));
        }
    }
    return file ? std::optional(std::move(lists)) : std::nullopt;
}

} // namespace msb
