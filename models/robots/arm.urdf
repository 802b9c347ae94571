<?xml version="1.0"?>
<!-- wordbind's own arm: six hinges and a gripper. With each joint in the middle of its range it is ready to work. -->
<robot name="wordbind">
  <material name="light"><color rgba="0.93 0.93 0.95 1"/></material>
  <material name="dark"><color rgba="0.2 0.23 0.3 1"/></material>
  <material name="orange"><color rgba="0.95 0.5 0.13 1"/></material>

  <link name="base">
    <inertial><origin xyz="0 0 0.025"/><mass value="2"/><inertia ixx="0.008" iyy="0.008" izz="0.008" ixy="0" ixz="0" iyz="0"/></inertial>
    <visual><origin xyz="0 0 0.025"/><geometry><cylinder radius="0.08" length="0.05"/></geometry><material name="dark"/></visual>
    <collision><origin xyz="0 0 0.025"/><geometry><cylinder radius="0.08" length="0.05"/></geometry></collision>
  </link>
  <link name="turret">
    <inertial><origin xyz="0 0 0.05"/><mass value="1"/><inertia ixx="0.004" iyy="0.004" izz="0.004" ixy="0" ixz="0" iyz="0"/></inertial>
    <visual><origin xyz="0 0 0.05"/><geometry><cylinder radius="0.05" length="0.09"/></geometry><material name="light"/></visual>
    <collision><origin xyz="0 0 0.05"/><geometry><cylinder radius="0.05" length="0.09"/></geometry></collision>
    <visual><origin xyz="0 0 0.11" rpy="1.5708 0 0"/><geometry><cylinder radius="0.052" length="0.12"/></geometry><material name="dark"/></visual>
  </link>
  <link name="upper_arm">
    <inertial><origin xyz="0 0 0.15"/><mass value="1"/><inertia ixx="0.004" iyy="0.004" izz="0.004" ixy="0" ixz="0" iyz="0"/></inertial>
    <visual><origin xyz="0 0 0.15"/><geometry><cylinder radius="0.034" length="0.2"/></geometry><material name="light"/></visual>
    <collision><origin xyz="0 0 0.15"/><geometry><cylinder radius="0.034" length="0.2"/></geometry></collision>
    <visual><origin xyz="0 0 0.15"/><geometry><cylinder radius="0.033" length="0.3"/></geometry><material name="light"/></visual>
    <visual><origin xyz="0 0 0.3" rpy="1.5708 0 0"/><geometry><cylinder radius="0.043" length="0.095"/></geometry><material name="dark"/></visual>
  </link>
  <link name="forearm">
    <inertial><origin xyz="0 0 0.095"/><mass value="0.6"/><inertia ixx="0.0024" iyy="0.0024" izz="0.0024" ixy="0" ixz="0" iyz="0"/></inertial>
    <visual><origin xyz="0 0 0.095"/><geometry><cylinder radius="0.028" length="0.13"/></geometry><material name="light"/></visual>
    <collision><origin xyz="0 0 0.095"/><geometry><cylinder radius="0.028" length="0.13"/></geometry></collision>
  </link>
  <link name="wrist">
    <inertial><origin xyz="0 0 0.045"/><mass value="0.3"/><inertia ixx="0.0012" iyy="0.0012" izz="0.0012" ixy="0" ixz="0" iyz="0"/></inertial>
    <visual><origin xyz="0 0 0.045"/><geometry><cylinder radius="0.024" length="0.09"/></geometry><material name="light"/></visual>
    <collision><origin xyz="0 0 0.045"/><geometry><cylinder radius="0.024" length="0.09"/></geometry></collision>
    <visual><origin xyz="0 0 0.11" rpy="1.5708 0 0"/><geometry><cylinder radius="0.031" length="0.07"/></geometry><material name="dark"/></visual>
  </link>
  <link name="cuff">
    <inertial><origin xyz="0 0 0.04"/><mass value="0.2"/><inertia ixx="0.0008" iyy="0.0008" izz="0.0008" ixy="0" ixz="0" iyz="0"/></inertial>
    <visual><origin xyz="0 0 0.04"/><geometry><cylinder radius="0.022" length="0.04"/></geometry><material name="light"/></visual>
    <collision><origin xyz="0 0 0.04"/><geometry><cylinder radius="0.022" length="0.04"/></geometry></collision>
  </link>
  <link name="palm">
    <inertial><origin xyz="0 0 0.012"/><mass value="0.2"/><inertia ixx="0.0008" iyy="0.0008" izz="0.0008" ixy="0" ixz="0" iyz="0"/></inertial>
    <visual><origin xyz="0 0 0.012"/><geometry><box size="0.036 0.1 0.024"/></geometry><material name="orange"/></visual>
    <collision><origin xyz="0 0 0.012"/><geometry><box size="0.036 0.1 0.024"/></geometry></collision>
  </link>
  <link name="left_finger">
    <inertial><origin xyz="0 0 0.03"/><mass value="0.03"/><inertia ixx="0.00012" iyy="0.00012" izz="0.00012" ixy="0" ixz="0" iyz="0"/></inertial>
    <visual><origin xyz="0 0 0.03"/><geometry><box size="0.022 0.01 0.06"/></geometry><material name="orange"/></visual>
    <collision><origin xyz="0 0 0.03"/><geometry><box size="0.022 0.01 0.06"/></geometry></collision>
  </link>
  <link name="right_finger">
    <inertial><origin xyz="0 0 0.03"/><mass value="0.03"/><inertia ixx="0.00012" iyy="0.00012" izz="0.00012" ixy="0" ixz="0" iyz="0"/></inertial>
    <visual><origin xyz="0 0 0.03"/><geometry><box size="0.022 0.01 0.06"/></geometry><material name="orange"/></visual>
    <collision><origin xyz="0 0 0.03"/><geometry><box size="0.022 0.01 0.06"/></geometry></collision>
  </link>
  <link name="tool"/>

  <joint name="shoulder_pan" type="revolute">
    <parent link="base"/><child link="turret"/><origin xyz="0 0 0.05"/><axis xyz="0 0 1"/>
    <limit lower="-2.8" upper="2.8" effort="20" velocity="3"/>
  </joint>
  <joint name="shoulder_lift" type="revolute">
    <parent link="turret"/><child link="upper_arm"/><origin xyz="0 0 0.11"/><axis xyz="0 1 0"/>
    <limit lower="-1.5" upper="1.7" effort="20" velocity="3"/>
  </joint>
  <joint name="elbow" type="revolute">
    <parent link="upper_arm"/><child link="forearm"/><origin xyz="0 0 0.3"/><axis xyz="0 1 0"/>
    <limit lower="0.15" upper="2.85" effort="12" velocity="3"/>
  </joint>
  <joint name="forearm_roll" type="revolute">
    <parent link="forearm"/><child link="wrist"/><origin xyz="0 0 0.16"/><axis xyz="0 0 1"/>
    <limit lower="-2.8" upper="2.8" effort="4" velocity="3"/>
  </joint>
  <joint name="wrist_pitch" type="revolute">
    <parent link="wrist"/><child link="cuff"/><origin xyz="0 0 0.11"/><axis xyz="0 1 0"/>
    <limit lower="-0.6" upper="1.9" effort="4" velocity="3"/>
  </joint>
  <joint name="wrist_roll" type="revolute">
    <parent link="cuff"/><child link="palm"/><origin xyz="0 0 0.06"/><axis xyz="0 0 1"/>
    <limit lower="-2.8" upper="2.8" effort="4" velocity="3"/>
  </joint>
  <joint name="finger" type="prismatic">
    <parent link="palm"/><child link="left_finger"/><origin xyz="0 0.005 0.024"/><axis xyz="0 1 0"/>
    <limit lower="0" upper="0.04" effort="10" velocity="0.2"/>
  </joint>
  <joint name="other_finger" type="prismatic">
    <parent link="palm"/><child link="right_finger"/><origin xyz="0 -0.005 0.024"/><axis xyz="0 -1 0"/>
    <limit lower="0" upper="0.04" effort="10" velocity="0.2"/><mimic joint="finger"/>
  </joint>
  <joint name="tool" type="fixed"><parent link="palm"/><child link="tool"/><origin xyz="0 0 0.07"/></joint>
</robot>
