// Every Node process of a check loads this first. It holds no syntax that an old Node would refuse.
"use strict";

var able = parseInt(process.versions.node, 10) >= 14 && !process.permission;
if (able && require("worker_threads").isMainThread) {
  var report = require("./report.cjs");
  report.plan.preloads.forEach(function (name) {
    var hook = require("./" + name + ".cjs");
    var attach = report.insideRunner() ? hook.attachInside : hook.attach;
    try {
      if (attach) attach();
    } catch (error) {
      // The check must run as it would have, if unobserved.
      console.error("sayso: no results for single tests: " + error);
    }
  });
  require("./tracing.cjs").attach();
}
