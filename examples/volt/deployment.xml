<?xml version="1.0"?>
<deployment>
  <cluster kfactor="0" sitesperhost="2"/>
  <export>
    <configuration target="ledger" type="file" enabled="true">
      <property name="type">csv</property>
      <property name="nonce">auction</property>
      <property name="skipinternals">true</property>
    </configuration>
  </export>
</deployment>
