<?xml version="1.0" encoding="UTF-8"?>
<!-- Rockets slow down and burst into sparks that fall, and into darts that turn on the player. -->
<bulletml type="vertical" xmlns="http://www.asahi-net.or.jp/~cs8k-cyu/bulletml">
  <action label="top">
    <repeat>
      <times>9999</times>
      <action>
        <fireRef label="launch"><param>-1</param></fireRef>
        <wait>40 - 20 * $rank</wait>
        <fireRef label="launch"><param>1</param></fireRef>
        <wait>40 - 20 * $rank</wait>
      </action>
    </repeat>
  </action>

  <!-- $1 is the side: -1 for left and 1 for right. -->
  <fire label="launch">
    <direction type="absolute">$1 * (25 + 70 * $rand)</direction>
    <speed>5 + 2 * $rand</speed>
    <bullet>
      <action>
        <changeSpeed><speed>0</speed><term>32</term></changeSpeed>
        <wait>32</wait>
        <repeat>
          <times>30</times>
          <action>
            <fire><direction type="sequence">12</direction><bulletRef label="spark"/></fire>
          </action>
        </repeat>
        <repeat>
          <times>6</times>
          <action>
            <fire><direction type="sequence">60</direction><bulletRef label="dart"/></fire>
          </action>
        </repeat>
        <vanish/>
      </action>
    </bullet>
  </fire>

  <bullet label="dart">
    <speed>0.7</speed>
    <action>
      <wait>30</wait>
      <changeDirection><direction type="aim">0</direction><term>15</term></changeDirection>
      <changeSpeed><speed>3 + 2 * $rank</speed><term>40</term></changeSpeed>
    </action>
  </bullet>

  <bullet label="spark">
    <speed>2</speed>
    <action>
      <changeSpeed><speed>0.4</speed><term>45</term></changeSpeed>
      <accel><vertical>2.5</vertical><term>110</term></accel>
      <wait>100 + 30 * $rand</wait>
      <vanish/>
    </action>
  </bullet>
</bulletml>
