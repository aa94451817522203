#include "probes/doctor/hardware.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "probes/doctor/fixes.hpp"
#include "probes/report/wording.hpp"
#include "probes/system/files.hpp"

namespace clvet {
namespace {

constexpr std::size_t nowhere = std::string::npos;
constexpr std::uint32_t nvidia = 0x10de;
constexpr std::uint32_t amd = 0x1002;

struct Vendor {
  std::uint32_t id;
  const char* name;
  /// A part of the name of the vendor's own library.
  const char* library;
  /// The package of that library, and the architectures that Debian builds it for.
  const char* package;
  const char* architectures;
  const char* kernel_module;
};
constexpr std::array<Vendor, 3> vendors{{
    {nvidia, "NVIDIA", "nvidia-opencl", "nvidia-opencl-icd", " amd64 arm64 i386 ppc64el ",
     "nvidia"},
    {amd, "AMD", "amdocl", "", "", "amdgpu"},
    {0x8086, "Intel", "igdrcl", "intel-opencl-icd", " amd64 ", "i915"},
}};

bool is_gpu(const DeviceOfIcd& listed) {
  return has_type(*listed.device, "gpu") && !has_type(*listed.device, "cpu");
}

/// One vendor's GPUs, and the drivers that might serve them.
class VendorCheck {
 public:
  VendorCheck(const Vendor& vendor, const Setup& setup, const Hardware& hardware)
      : vendor_(vendor), setup_(setup), hardware_(hardware) {
    const auto gpu = std::ranges::find(hardware.gpus, vendor.id, &PciGpu::vendor);
    if (gpu != hardware.gpus.end()) gpu_ = &*gpu;
    // Mesa cannot use a GPU that NVIDIA's own module holds.
    const bool mesa_fits = vendor.id != nvidia || (gpu_ != nullptr && gpu_->driver == "nouveau");
    for (const Icd& icd : setup.icds) {
      const std::string library = base_name(icd.library) + base_name(icd.library_path);
      if (library.find(vendor.library) != nowhere) own_ = &icd;
      const bool is_mesa =
          library.find("MesaOpenCL") != nowhere || library.find("Rusticl") != nowhere;
      has_mesa_ = has_mesa_ || (is_mesa && mesa_fits);
    }
  }

  bool is_served(const std::vector<Icd>& icds) const {
    return std::ranges::any_of(devices_of(icds), [this](const DeviceOfIcd& listed) {
      const auto* id = listed.device->properties.find<std::uint64_t>("CL_DEVICE_VENDOR_ID");
      return is_gpu(listed) && (listed.icd == own_ || (id != nullptr && *id == vendor_.id));
    });
  }

  bool has_gpu() const {
    return gpu_ != nullptr || (vendor_.id == nvidia && !hardware_.nvidia_module.empty());
  }

  /// The first needed node that cannot be opened: its path, and the node unless it is missing.
  std::pair<std::string, const DeviceNode*> first_obstacle() const {
    for (const std::string& path : needed_nodes()) {
      const auto node = std::ranges::find(hardware_.nodes, path, &DeviceNode::path);
      if (node == hardware_.nodes.end()) return {path, nullptr};
      if (!node->allowed) return {path, &*node};
    }
    return {};
  }

  /// The first thing that stands between the GPU and its driver.
  std::optional<Diagnosis> judge() const {
    if (own_ != nullptr && is_broken(own_->status)) return std::nullopt;
    if (auto mismatch = judge_module_version()) return mismatch;
    if (!has_gpu()) return std::nullopt;
    if (own_ == nullptr && !has_mesa_) {
      return setup_.whole ? std::optional(without_icd("no driver for it is registered"))
                          : std::nullopt;
    }
    if (const auto [path, node] = first_obstacle(); !path.empty()) {
      return node == nullptr ? std::optional(missing(path)) : std::nullopt;
    }
    if (!setup_.whole) return std::nullopt;
    return without_icd("none of the registered drivers offers it");
  }

  /// The vendor's own ICD, if that is installed: what is found here is why it has no device.
  std::vector<std::string> explained() const {
    return own_ != nullptr && own_->status == IcdStatus::empty ? std::vector{own_->id}
                                                               : std::vector<std::string>();
  }
  bool needs(const std::string& node) const {
    return (own_ != nullptr || has_mesa_) && std::ranges::count(needed_nodes(), node) != 0;
  }

  Diagnosis missing(const std::string& node) const {
    const bool unbound = gpu_ != nullptr && gpu_->driver.empty();
    std::string evidence = unbound ? "no kernel driver is bound to the GPU" : "";
    if (gpu_ != nullptr && !unbound) evidence = "the GPU's kernel driver is " + gpu_->driver;
    if (hardware_.in_container) evidence = "this is a container, which was not given the device";
    return {{code_name(Code::device_node_missing),
             setup_.devices().empty() ? Severity::error : Severity::warning, node,
             fmt::format("there is no {}, so no driver can reach {}", node, title()), evidence,
             way_to_make(node)}};
  }

 private:
  std::string title() const {
    if (gpu_ == nullptr) return fmt::format("the {} GPU", vendor_.name);
    return fmt::format("the {} GPU at {} [{:04x}:{:04x}]", vendor_.name, gpu_->address,
                       gpu_->vendor, gpu_->device);
  }

  std::vector<std::string> needed_nodes() const {
    if (vendor_.id == nvidia && !has_mesa_)
      return {"/dev/nvidiactl", "/dev/nvidia-uvm", nvidia_node()};
    if (gpu_ == nullptr) return {};
    std::vector<std::string> nodes{gpu_->render_node};
    if (nodes[0].empty()) nodes[0] = "/dev/dri/renderD128";
    if (vendor_.id == amd && own_ != nullptr) nodes.emplace_back("/dev/kfd");
    return nodes;
  }

  /// A container may be given any one of the host's GPUs.
  std::string nvidia_node() const {
    constexpr std::string_view start = "/dev/nvidia";
    for (const DeviceNode& node : hardware_.nodes) {
      if (node.path.starts_with(start) && node.path.find_first_of("0123456789") == start.size()) {
        return node.path;
      }
    }
    return "/dev/nvidia0";
  }

  std::optional<Diagnosis> judge_module_version() const {
    if (vendor_.id != nvidia || own_ == nullptr || hardware_.nvidia_module.empty())
      return std::nullopt;
    // The library's real name ends in the release: libnvidia-opencl.so.535.216.01.
    const std::string name = base_name(own_->library_path);
    const std::string version = name.substr(std::min(name.find(".so.") + 4, name.size()));
    if (name.find(".so.") == nowhere || version.find('.') == nowhere ||
        version == hardware_.nvidia_module) {
      return std::nullopt;
    }
    return Diagnosis{
        {code_name(Code::kernel_module_mismatch), Severity::error, own_->id,
         fmt::format("NVIDIA's kernel module is {} and its library is {}, so {} offers no device",
                     hardware_.nvidia_module, version, own_->id),
         fmt::format("the library is {}\n{}", own_->library_path,
                     hardware_.in_container
                         ? "a container must get the host's libraries, and hold none of its own"
                         : "after an upgrade, the old module stays loaded until a restart"),
         hardware_.in_container ? "docker run --gpus all IMAGE  # one with no NVIDIA driver in it"
                                : fix::as_root("reboot")}};
  }

  Diagnosis without_icd(const std::string& why) const {
    const bool is_built =
        std::string_view(vendor_.architectures).find(" " + setup_.host.architecture + " ") !=
        nowhere;
    Finding finding{code_name(Code::gpu_without_icd), Severity::warning,
                    gpu_ != nullptr ? gpu_->address : vendor_.name,
                    fmt::format("{} is no OpenCL device: {}", title(), why)};
    if (gpu_ != nullptr) {
      finding.evidence = gpu_->driver.empty() ? "no kernel driver is bound to it"
                                              : "its kernel driver is " + gpu_->driver;
    }
    if (is_built && own_ == nullptr) {
      finding.fix = fix::install(vendor_.package);
      if (vendor_.id == nvidia) finding.fix += "  # from non-free";
    } else if (!has_mesa_ && own_ == nullptr) {
      finding.fix = fix::install("mesa-opencl-icd");
    } else {
      finding.evidence += "; the drivers may be too old for it, or it for them";
    }
    // The user chose the drivers.
    if (!setup_.environment.value("OCL_ICD_VENDORS").empty() && !setup_.devices().empty()) {
      finding.severity = Severity::note;
    }
    return {finding};
  }

  std::string way_to_make(const std::string& node) const {
    if (hardware_.in_container) {
      return fmt::format("docker run {} IMAGE",
                         node.starts_with("/dev/nvidia") ? "--gpus all" : "--device " + node);
    }
    if (node.starts_with("/dev/nvidia") && !hardware_.nvidia_module.empty()) {
      return fix::as_root("nvidia-modprobe --unified-memory --create-nvidia-device-file=0");
    }
    return fix::as_root(std::string("modprobe ") + vendor_.kernel_module);
  }

  const Vendor& vendor_;
  const Setup& setup_;
  const Hardware& hardware_;
  const PciGpu* gpu_ = nullptr;
  const Icd* own_ = nullptr;
  bool has_mesa_ = false;
};

Diagnosis denied(const DeviceNode& node, Severity severity) {
  constexpr unsigned group_access = 0060;
  Finding finding{
      code_name(Code::device_node_denied), severity, node.path,
      fmt::format("this user may not open {}, so no driver can reach its GPU", node.path),
      fmt::format("it belongs to {}:{}, with mode {:04o}", node.owner, node.group, node.mode)};
  const std::string group = shell_word(node.group);
  if ((node.mode & group_access) != group_access || node.group == "root") {
    finding.fix = fix::as_root("setfacl -m \"u:$USER:rw\" " + shell_word(node.path));
  } else if (node.user_listed) {
    finding.evidence += "\nthe user is in that group, but joined it after this session began";
    finding.fix = fmt::format("newgrp {}  # or log in again", group);
  } else {
    finding.fix = fix::as_root(fmt::format("usermod -aG {} \"$USER\"  # then log in again", group));
  }
  return {finding};
}

/// Whether an OpenCL driver would open it.
bool is_for_compute(const DeviceNode& node) {
  return node.path != "/dev/nvidia-modeset" && node.path != "/dev/nvidia-uvm-tools" &&
         !node.path.starts_with("/dev/nvidia-nv") && !node.path.starts_with("/dev/nvidia-fs");
}

}  // namespace

std::optional<Diagnosis> judge_nvidia_nodes(const Hardware& hardware) {
  const Setup no_icds;
  const VendorCheck check(vendors[0], no_icds, hardware);
  const auto [path, node] = check.first_obstacle();
  if (!check.has_gpu() || path.empty()) return std::nullopt;
  return node == nullptr ? check.missing(path) : denied(*node, Severity::error);
}

std::vector<Diagnosis> judge_hardware(const Setup& setup, const Hardware& hardware,
                                      const std::vector<Icd>& cured) {
  std::vector<Diagnosis> found;
  std::vector<VendorCheck> unserved;
  for (const Vendor& vendor : vendors) {
    const VendorCheck check(vendor, setup, hardware);
    if (check.is_served(setup.icds) || check.is_served(cured)) continue;
    unserved.push_back(check);
    if (auto diagnosis = check.judge()) {
      diagnosis->explains = check.explained();
      found.push_back(std::move(*diagnosis));
    }
  }
  const bool no_gpu = std::ranges::none_of(devices_of(setup.icds), is_gpu);
  for (const DeviceNode& node : hardware.nodes) {
    if (node.allowed || !is_for_compute(node)) continue;
    const auto user = std::ranges::find_if(
        unserved, [&node](const VendorCheck& check) { return check.needs(node.path); });
    if (user != unserved.end()) {
      found.emplace_back(denied(node, Severity::error)).explains = user->explained();
    } else if (no_gpu && setup.whole) {
      found.push_back(denied(node, Severity::warning));
    }
  }
  return found;
}

}  // namespace clvet
