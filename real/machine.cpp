#include "real/machine.hpp"

#include <fstream>
#include <iterator>
#include <optional>
#include <sstream>
#include <vector>

namespace gmpsim::real {
namespace {

struct Cgroup {
  std::string path;
  bool version1 = false;
};

bool listsCpu(const std::string& controllers) {
  return (',' + controllers + ',').find(",cpu,") != std::string::npos;
}

// Lines are ID:CONTROLLERS:PATH. A v1 hierarchy with the CPU controller takes it away from v2.
std::optional<Cgroup> cpuCgroup(const std::string& root) {
  std::ifstream in(root + "/proc/self/cgroup");
  std::optional<Cgroup> found;
  for (std::string id, controllers, path;
       std::getline(in, id, ':') && std::getline(in, controllers, ':') && std::getline(in, path);) {
    if (listsCpu(controllers)) return Cgroup{path, true};
    if (id == "0") found = Cgroup{path, false};
  }
  return found;
}

// Lines are ID PARENT DEVICE SUBTREE MOUNT_POINT ... TYPE SOURCE OPTIONS.
std::optional<std::string> folderOf(const Cgroup& group, const std::string& root) {
  std::ifstream in(root + "/proc/self/mountinfo");
  for (std::string line; std::getline(in, line);) {
    std::istringstream words(line);
    const std::vector<std::string> fields{std::istream_iterator<std::string>(words), {}};
    if (fields.size() < 8) continue;
    const std::string& type = fields[fields.size() - 3];
    if (group.version1 ? type != "cgroup" || !listsCpu(fields.back()) : type != "cgroup2") continue;
    const std::string subtree = fields[3] == "/" ? "" : fields[3];
    if ((group.path + '/').starts_with(subtree + '/'))
      return root + fields[4] + group.path.substr(subtree.size());
  }
  return std::nullopt;
}

}  // namespace

double cpuQuota(const std::string& root) {
  const auto group = cpuCgroup(root);
  const auto folder = group ? folderOf(*group, root) : std::nullopt;
  if (!group || !folder) return 0;
  double quota = 0;  // no limit is "max" or -1
  double period = 0;
  if (group->version1) {
    std::ifstream(*folder + "/cpu.cfs_quota_us") >> quota;
    std::ifstream(*folder + "/cpu.cfs_period_us") >> period;
  } else {
    std::ifstream(*folder + "/cpu.max") >> quota >> period;
  }
  return quota > 0 && period > 0 ? quota / period : 0;
}

}  // namespace gmpsim::real
