<?xml version="1.0" encoding="UTF-8"?>
<!-- Two wheels of curling arms that spin against each other. A higher rank fires more often. -->
<bulletml type="vertical" xmlns="http://www.asahi-net.or.jp/~cs8k-cyu/bulletml">
  <action label="topClockwise">
    <actionRef label="wheel"><param>7</param></actionRef>
  </action>

  <action label="topAnticlockwise">
    <repeat>
      <times>9999</times>
      <action>
        <wait>40</wait>
        <fire><direction type="sequence">-7</direction><bulletRef label="spoke"/></fire>
        <repeat>
          <times>17</times>
          <action>
            <fire><direction type="sequence">20</direction><bulletRef label="spoke"/></fire>
          </action>
        </repeat>
      </action>
    </repeat>
  </action>

  <!-- $1 is the number of arms. It calls itself after a wait, and so spins for ever. -->
  <action label="wheel">
    <repeat>
      <times>$1</times>
      <action>
        <fire>
          <direction type="sequence">371 / $1</direction>
          <bulletRef label="petal"/>
        </fire>
      </action>
    </repeat>
    <wait>7 - 4 * $rank</wait>
    <actionRef label="wheel"><param>$1</param></actionRef>
  </action>

  <bullet label="petal">
    <speed>2.6</speed>
    <action>
      <changeSpeed><speed>0.8</speed><term>40</term></changeSpeed>
      <changeDirection><direction type="sequence">1.5</direction><term>70</term></changeDirection>
      <wait>60</wait>
      <changeSpeed><speed>3</speed><term>50</term></changeSpeed>
    </action>
  </bullet>

  <bullet label="spoke">
    <speed>1.2</speed>
    <action>
      <changeDirection><direction type="relative">-70</direction><term>90</term></changeDirection>
      <changeSpeed><speed type="relative">2</speed><term>90</term></changeSpeed>
    </action>
  </bullet>
</bulletml>
