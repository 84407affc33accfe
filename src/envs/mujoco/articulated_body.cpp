#include "envs/mujoco/articulated_body.h"

#include "core/string_utils.h"

namespace unfog {
namespace {

std::string format_attribute(const std::string& name, std::initializer_list<double> values) {
  std::string text;
  for (const double value : values) text += format_significant(value, 12) + " ";
  return " " + name + "='" + text + "'";
}

std::string make_body_xml(const ArticulatedBody& body, int index) {
  const Limb& limb = body.limbs[index];
  std::string xml = "<body" + format_attribute("pos", {limb.origin[0], 0, limb.origin[1]}) + ">";
  if (limb.parent < 0) {
    xml +=
        "<joint type='slide' axis='1 0 0'/><joint type='slide' axis='0 0 1'/>"
        "<joint axis='0 1 0'/>";
  } else {
    xml += "<joint name='" + limb.joint + "' axis='0 -1 0' solimplimit='0 0.99 0.01'" +
           format_attribute("range", {limb.range[0], limb.range[1]}) +
           format_attribute("damping", {body.damping}) +
           format_attribute("armature", {body.armature}) + "/>";
  }
  xml += "<geom type='capsule'" + format_attribute("size", {limb.radius}) +
         format_attribute("fromto", {limb.from[0], 0, limb.from[1], limb.to[0], 0, limb.to[1]}) +
         "/>";
  for (int child = index + 1; child <= body.get_joint_count(); ++child) {
    if (body.limbs[child].parent == index) xml += make_body_xml(body, child);
  }
  return xml + "</body>";
}

std::string make_actuator_xml(const Limb& limb, double stiffness) {
  std::string xml = "<general ctrlrange='-1 1' joint='" + limb.joint + "'";
  if (stiffness == 0) return xml + format_attribute("gear", {limb.max_torque}) + "/>";
  const double gain = stiffness * limb.max_torque;
  return xml + " biastype='affine'" + format_attribute("gainprm", {gain * limb.get_half_range()}) +
         format_attribute("biasprm", {gain * limb.get_range_center(), -gain}) +
         format_attribute("forcerange", {-limb.max_torque, limb.max_torque}) + "/>";
}

}  // namespace

std::string ArticulatedBody::to_mjcf() const {
  std::string actuators;
  for (int i = 1; i <= get_joint_count(); ++i) actuators += make_actuator_xml(limbs[i], stiffness);
  return "<mujoco><size memory='256K'/><option" + format_attribute("timestep", {physics_step}) +
         "><flag island='disable' midphase='disable' sensor='disable'/></option>"
         "<default><geom conaffinity='0'" +
         format_attribute("friction", {friction, 0.1, 0.1}) +
         "/></default><worldbody><geom type='plane' conaffinity='1' size='0 0 1'/>" +
         make_body_xml(*this, 0) + "</worldbody><actuator>" + actuators + "</actuator></mujoco>";
}

}  // namespace unfog
