<?xml version="1.0" encoding="UTF-8"?>
<gupdate xmlns="http://www.google.com/update2/response" protocol="2.0">
  <app appid="EXTENSION_ID">
    <updatecheck codebase="https://software.firm.example/trifence/chrome.crx" version="0.1.0" />
  </app>
</gupdate>
