// False statements that every assertion helper must reject.
"use strict";

const nothing = () => {};
const PLANTED = new Error("planted by sayso"); // thrown as it is, so no costly message is made

function rejected(falsehood) {
  try {
    falsehood();
  } catch {
    return true;
  }
  return false;
}

function ofAssert(assert) {
  return [
    () => assert.ok(false, PLANTED),
    () => assert.equal(1, 2, PLANTED),
    () => assert.notEqual(1, 1, PLANTED),
    () => assert.strictEqual(1, 2, PLANTED),
    () => assert.strictEqual("a", "b", PLANTED),
    () => assert.deepEqual([1], [2], PLANTED),
    () => assert.deepStrictEqual({ a: 1 }, { a: 2 }, PLANTED),
    () => assert.match("a", /b/, PLANTED),
    () => assert.throws(nothing),
  ];
}

function ofExpect(expect) {
  return [
    () => expect(1).toBe(2),
    () => expect("a").toBe("b"),
    () => expect(1).toEqual(2),
    () => expect({ a: 1 }).toEqual({ a: 2 }),
    () => expect([1]).toStrictEqual([2]),
    () => expect(1).toBeCloseTo(2),
    () => expect(0).toBeTruthy(),
    () => expect(1).toBeFalsy(),
    () => expect([1]).toContain(2),
    () => expect([1]).toHaveLength(2),
    () => expect("a").toMatch(/b/),
    () => expect(nothing).toThrow(),
  ];
}

/** What becomes of the planted test: "failed", unless a helper has lost its teeth. */
function outcome(expect) {
  const assert = require("assert");
  const falsehoods = [...ofAssert(assert), ...ofAssert(assert.strict), ...(expect ? ofExpect(expect) : [])];
  const depth = Error.stackTraceLimit;
  Reflect.set(Error, "stackTraceLimit", 0);
  const armed = falsehoods.every(rejected);
  Reflect.set(Error, "stackTraceLimit", depth);
  return armed ? "failed" : "passed";
}

module.exports = { outcome };
