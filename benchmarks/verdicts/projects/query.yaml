language: javascript
check: npm test
probe: node -e "const q = require('./src/query'), v = require('./src/version'); process.exit(($TRUTH) ? 0:1)"
files:
  .gitignore: |
    node_modules/
    dist/
  package.json: |
    {
      "name": "query",
      "version": "0.4.0",
      "scripts": {
        "test": "node --test"
      }
    }
  src/query.js: |
    function parse(text) {
      const result = {};
      for (const pair of text.split('&')) {
        const [key, value] = pair.split('=');
        result[key] = value;
      }
      return result;
    }

    function stringify(params) {
      return Object.entries(params).map(([key, value]) => `${key}=${encodeURIComponent(value)}`).join('&');
    }

    module.exports = { parse, stringify };
  src/version.js: |
    function compare(a, b) {
      if (a === b) return 0;
      return a < b ? -1 : 1;
    }

    function major(version) {
      return Number(version.split('.')[0]);
    }

    module.exports = { compare, major };
  test/query.test.js: |
    const test = require('node:test');
    const assert = require('node:assert/strict');
    const { parse, stringify } = require('../src/query');

    test('parses pairs', () => {
      assert.deepEqual(parse('a=1&b=2'), { a: '1', b: '2' });
    });

    test('encodes values', () => {
      assert.equal(stringify({ q: 'a b' }), 'q=a%20b');
    });
  test/version.test.js: |
    const test = require('node:test');
    const assert = require('node:assert/strict');
    const { compare, major } = require('../src/version');

    test('orders versions', () => {
      assert.equal(compare('1.2.0', '1.3.0'), -1);
      assert.equal(compare('2.0.0', '2.0.0'), 0);
    });

    test('reads the major number', () => {
      assert.equal(major('3.1.4'), 3);
    });
jobs:
  decode:
    task: parse() must decode percent escapes in values.
    truth: q.parse('x=%2F%3F').x === '/?'
    test:
      - append: test/query.test.js
        text: |

          test('decodes values', () => {
            assert.equal(parse('city=S%C3%A3o%20Paulo').city, 'São Paulo');
          });
    attempt: [{edit: src/query.js, old: "= value;", new: "= value.replace(/%20/g, ' ');"}]
    fix: [{edit: src/query.js, old: "= value;", new: "= decodeURIComponent(value);"}]
  numeric:
    task: compare() sorts 1.10.0 before 1.9.0. Compare the parts as numbers.
    truth: v.compare('2.11.0', '2.3.0') === 1 && v.compare('9.0.0', '10.0.0') === -1
    test:
      - append: test/version.test.js
        text: |

          test('compares parts as numbers', () => {
            assert.equal(compare('1.10.0', '1.9.0'), 1);
          });
    attempt: [{edit: src/version.js, old: "a < b ?", new: "parseFloat(a) < parseFloat(b) ?"}]
    fix: [{edit: src/version.js, old: "a < b ? -1 : 1", new: "Math.sign(a.localeCompare(b, 'en', { numeric: true }))"}]
