#include "probes/doctor/nodes.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include "probes/doctor/fixes.hpp"
#include "probes/text/wording.hpp"

namespace clvet {
namespace {

constexpr unsigned group_access = 0060;

std::string on_the_host(const std::string& command) { return command + "  # on the host"; }

bool group_may_open(const DeviceNode& node) {
  // What the container's user namespace does not map shows as this id.
  constexpr unsigned unmapped = 65534;
  return (node.mode & group_access) == group_access && node.group != "root" &&
         node.group_id != unmapped;
}

}  // namespace

std::string giving_nvidias_libraries(const Hardware& hardware) {
  switch (hardware.engine) {
    case Engine::docker:
      return on_the_host("docker run --gpus all IMAGE");
    case Engine::podman:
      return on_the_host("podman run --device nvidia.com/gpu=all --group-add keep-groups IMAGE");
    case Engine::kubernetes:
      return "kubectl set resources deployment NAME --limits=nvidia.com/gpu=1";
    case Engine::incus:
      return on_the_host("incus config set CONTAINER nvidia.runtime=true");
    case Engine::lxd:
      return on_the_host("lxc config set CONTAINER nvidia.runtime=true");
    case Engine::flatpak:
      return on_the_host("flatpak update");
    case Engine::apptainer:
      return on_the_host("apptainer run --nv IMAGE");
    default:
      return "# on the host, bind its NVIDIA libraries into the container";
  }
}

std::string giving_node(const DeviceNode& node, const Hardware& hardware) {
  const std::string path = shell_word(node.path);
  const bool is_nvidias = node.path.starts_with("/dev/nvidia");
  const bool is_kfd = node.path == "/dev/kfd";
  // By number: the container's names for groups are not the host's.
  const std::string group =
      group_may_open(node) ? fmt::format(" --group-add {}", node.group_id) : "";
  const auto as_unix_char = [&](const char* program) {
    return on_the_host(fmt::format("{} config device add CONTAINER {} unix-char path={} uid={}",
                                   program, shell_word(split(node.path, '/').back()), path,
                                   getuid()));
  };
  switch (hardware.engine) {
    case Engine::docker:
      return on_the_host(fmt::format("docker run {}{} IMAGE",
                                     is_nvidias ? "--gpus all" : "--device " + path, group));
    case Engine::podman:
      if (is_nvidias) return giving_nvidias_libraries(hardware);
      return on_the_host(fmt::format("podman run --device {} --group-add keep-groups IMAGE", path));
    case Engine::kubernetes:
      if (!group.empty()) {
        return fmt::format("# add {} to the pod's securityContext.supplementalGroups",
                           node.group_id);
      }
      return is_nvidias ? giving_nvidias_libraries(hardware)
                        : "# add the GPU's device plugin resource to the pod's resources.limits";
    case Engine::incus:
      return as_unix_char("incus");
    case Engine::lxd:
      return as_unix_char("lxc");
    case Engine::lxc:
      return on_the_host("lxc-device --name CONTAINER add " + path);
    case Engine::nspawn:
      return on_the_host(fmt::format("systemd-nspawn --machine=NAME --bind={} --property={}", path,
                                     shell_word("DeviceAllow=" + node.path + " rw")));
    case Engine::flatpak:
      return on_the_host(fmt::format("flatpak run --device={} APP", is_kfd ? "all" : "dri"));
    case Engine::apptainer:
      return on_the_host(fmt::format("apptainer run {} IMAGE", is_nvidias ? "--nv"
                                                               : is_kfd   ? "--rocm"
                                                                          : "--bind /dev/dri"));
    case Engine::unknown:
      break;
  }
  return "# on the host, start the container with access to the device";
}

// As a comment, since a restart that is pasted with the rest would cost the user's open work.
std::string matching_nvidias_module(const Hardware& hardware) {
  if (!hardware.in_container) return "# save your work, and then: " + fix::as_root("reboot");
  return giving_nvidias_libraries(hardware);
}

Diagnosis denied(const DeviceNode& node, Severity severity, const Hardware& hardware) {
  Finding finding{
      code_name(Code::device_node_denied), severity, node.path,
      fmt::format("this user may not open {}, so no driver can reach its GPU", node.path),
      fmt::format("it belongs to {}:{}, with mode {:04o}", node.owner, node.group, node.mode)};
  const std::string group = shell_word(node.group);
  if (hardware.in_container) {
    finding.evidence +=
        "\nthis is a container, whose access the host decides; one that runs without root gets no "
        "more than its user has there";
    finding.fix = giving_node(node, hardware);
  } else if (!group_may_open(node)) {
    finding.fix = fix::as_root("setfacl -m \"u:$USER:rw\" " + shell_word(node.path));
  } else if (node.user_listed) {
    finding.evidence += "\nthe user is in that group, but joined it after this session began";
    finding.fix = fmt::format("newgrp {}  # or log in again", group);
  } else {
    finding.fix = fix::as_root(fmt::format("usermod -aG {} \"$USER\"  # then log in again", group));
  }
  return {finding};
}

}  // namespace clvet
