#include <unistd.h>

#include <filesystem>

#include "probes/doctor/hardware.hpp"
#include "tests/probes/doctor/patient.hpp"

namespace clvet::testing {
namespace {

namespace fs = std::filesystem;

constexpr uid_t nobody = 65534;

/// The real user, by which `access` goes, is not root while this lives.
struct AsAnotherUser {
  bool dropped = getuid() == 0 && setresuid(nobody, 0, 0) == 0;
  ~AsAnotherUser() {
    if (dropped) BOOST_TEST(setresuid(0, 0, 0) == 0);
  }
};

boost::test_tools::assertion_result can_be_denied(boost::unit_test::test_unit_id /*test*/) {
  boost::test_tools::assertion_result result(getuid() != 0 || setresuid(nobody, 0, 0) == 0);
  if (geteuid() == 0 && setresuid(0, 0, 0) != 0) result = false;
  result.message() << "needs a user who is not root";
  return result;
}

/// A made-up /sys, /dev and /proc.
struct Machine : Sandbox {
  Machine() {
    fs::permissions(path(""), fs::perms::others_exec | fs::perms::group_exec,
                    fs::perm_options::add);
    setup.host.architecture = "amd64";
  }

  void add_gpu(const std::string& vendor, const std::string& driver, const std::string& node = "") {
    const std::string folder = path("sys/bus/pci/devices/0000:01:00.0");
    write_file(folder + "/class", "0x030000\n");
    write_file(folder + "/vendor", vendor + "\n");
    write_file(folder + "/device", "0x1234\n");
    if (!driver.empty()) fs::create_symlink("../../drivers/" + driver, folder + "/driver");
    if (!node.empty()) fs::create_directories(folder + "/drm/" + node);
  }
  void add_nodes(const std::vector<std::string>& names) const {
    for (const std::string& name : names) write_file(path("dev/" + name), "");
  }
  Icd& add_driver(const std::string& id, const std::string& library) {
    return setup.icds.emplace_back(
        Icd{.id = id, .status = IcdStatus::empty, .library = library, .library_path = library});
  }
  void add_nvidia(const std::string& module, const std::string& library) {
    add_gpu("0x10de", "nvidia");
    write_file(path("proc/driver/nvidia/version"),
               "NVRM version: NVIDIA UNIX x86_64 Kernel Module  " + module + "  Tue Sep 17\n");
    add_driver("nvidia", "/usr/lib/libnvidia-opencl.so." + library);
  }

  std::vector<Diagnosis> judged() const {
    return judge_hardware(setup, find_hardware(path("")), {});
  }
  Finding only(const std::string& code, const std::string& culprit) const {
    const std::vector<Diagnosis> found = judged();
    BOOST_TEST_REQUIRE(found.size() == 1U);
    BOOST_TEST(found[0].finding.code == code);
    BOOST_TEST(contains(found[0].finding.message, culprit), found[0].finding.message);
    return found[0].finding;
  }

  Setup setup;
};

}  // namespace

BOOST_FIXTURE_TEST_SUITE(hardware_test, Machine)

BOOST_AUTO_TEST_CASE(a_machine_with_no_gpu_or_only_a_console_has_no_finding) {
  add_driver("intel", "libigdrcl.so");
  BOOST_TEST(judged().empty());
  add_gpu("0x1a03", "ast");
  BOOST_TEST(judged().empty());
}

BOOST_AUTO_TEST_CASE(a_gpu_without_a_driver_gets_this_architectures_package) {
  add_gpu("0x8086", "i915", "renderD128");
  BOOST_TEST(
      contains(only("gpu-without-icd", "Intel GPU at 0000:01:00.0").fix, "intel-opencl-icd"));
  setup.host.architecture = "riscv64";
  BOOST_TEST(contains(only("gpu-without-icd", "Intel").fix, "mesa-opencl-icd"));
}

BOOST_AUTO_TEST_CASE(mesa_is_no_driver_for_a_gpu_that_nvidias_module_holds) {
  add_gpu("0x10de", "nvidia");
  add_driver("rusticl", "libRusticlOpenCL.so.1");
  BOOST_TEST(contains(only("gpu-without-icd", "NVIDIA").fix, "nvidia-opencl-icd"));
}

BOOST_AUTO_TEST_CASE(a_gpu_that_is_a_device_needs_nothing_else) {
  add_nvidia("580.1", "575.2");
  setup.icds[0].platforms = {{.devices = {{.types = {"gpu"}}}}};
  BOOST_TEST(judged().empty());
}

BOOST_AUTO_TEST_CASE(a_missing_render_node_needs_the_module_or_the_containers_option) {
  add_gpu("0x1002", "", "renderD129");
  add_driver("rusticl", "libRusticlOpenCL.so.1");
  BOOST_TEST(contains(only("device-node-missing", "/dev/dri/renderD129").fix, "modprobe amdgpu"));
  write_file(path(".dockerenv"), "");
  BOOST_TEST(
      contains(only("device-node-missing", "renderD129").fix, "--device /dev/dri/renderD129"));
}

BOOST_AUTO_TEST_CASE(rocm_needs_kfd_which_explains_its_empty_platform) {
  add_gpu("0x1002", "amdgpu", "renderD128");
  add_nodes({"dri/renderD128"});
  add_driver("rocm", "libamdocl64.so");
  only("device-node-missing", "/dev/kfd");
  BOOST_TEST(judged()[0].explains == std::vector<std::string>{"rocm"});
}

BOOST_AUTO_TEST_CASE(nvidia_needs_its_unified_memory_node) {
  add_nvidia("580.1", "580.1");
  add_nodes({"nvidiactl", "nvidia3"});
  BOOST_TEST(contains(only("device-node-missing", "/dev/nvidia-uvm").fix, "nvidia-modprobe"));
}

BOOST_AUTO_TEST_CASE(nvidias_module_and_library_must_be_of_one_release) {
  add_nvidia("535.216.01", "550.163.01");
  const Finding finding = only("kernel-module-mismatch", "535.216.01");
  BOOST_TEST(contains(finding.message, "550.163.01"));
  BOOST_TEST(contains(finding.fix, "reboot"));
}

BOOST_AUTO_TEST_CASE(a_denied_node_is_an_error, *boost::unit_test::precondition(can_be_denied)) {
  add_gpu("0x8086", "i915", "renderD128");
  add_nodes({"dri/renderD128"});
  add_driver("intel", "libigdrcl.so");
  fs::permissions(path("dev/dri/renderD128"), fs::perms::none);
  const AsAnotherUser user;
  BOOST_TEST(name_of(only("device-node-denied", "/dev/dri/renderD128").severity) == "error");
}

BOOST_AUTO_TEST_CASE(the_fix_for_a_denied_node_is_to_join_its_group) {
  Hardware hardware{.nodes = {{"/dev/dri/renderD128", false, "root", "render", 0660}}};
  const auto fix = [&] { return judge_hardware(setup, hardware, {}).at(0).finding.fix; };
  BOOST_TEST(contains(fix(), "usermod -aG render"));
  hardware.nodes[0].user_listed = true;
  BOOST_TEST(contains(fix(), "newgrp render"));
  hardware.nodes[0].mode = 0600;
  BOOST_TEST(contains(fix(), "setfacl"));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace clvet::testing
