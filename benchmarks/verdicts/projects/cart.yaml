language: javascript
check: npm test
node_modules: true
probe: node -e "const c = require('./src/cart'), r = require('./src/receipt'); process.exit(($TRUTH) ? 0:1)"
files:
  .gitignore: |
    node_modules/
    coverage/
  package.json: |
    {
      "name": "cart",
      "version": "2.0.0",
      "scripts": {
        "test": "jest"
      },
      "devDependencies": {
        "jest": "*"
      }
    }
  jest.config.js: |
    module.exports = {
      testEnvironment: 'node',
    };
  src/cart.js: |
    function add(items, item) {
      return [...items, item];
    }

    function total(items) {
      return items.reduce((sum, item) => sum + item.cents * item.count, 0);
    }

    function split(cents, people) {
      return Array(people).fill(Math.floor(cents / people));
    }

    module.exports = { add, total, split };
  src/receipt.js: |
    function line(item) {
      return `${item.count} x ${item.sku} ${(item.cents * item.count) / 100}`;
    }

    module.exports = { line };
  src/cart.test.js: |
    const { add, total, split } = require('./cart');

    test('adds an item', () => {
      expect(add([], { sku: 'tea', count: 1 })).toEqual([{ sku: 'tea', count: 1 }]);
    });

    test('totals the lines', () => {
      expect(total([{ cents: 250, count: 2 }, { cents: 100, count: 1 }])).toBe(600);
    });

    test('splits evenly', () => {
      expect(split(900, 3)).toEqual([300, 300, 300]);
    });
  src/receipt.test.js: |
    const { line } = require('./receipt');

    test('prints a line', () => {
      expect(line({ sku: 'tea', cents: 125, count: 3 })).toMatchSnapshot();
    });
  src/__snapshots__/receipt.test.js.snap: |
    // Jest Snapshot v1, https://jestjs.io/docs/snapshot-testing

    exports[`prints a line 1`] = `"3 x tea 3.75"`;
jobs:
  remainder:
    task: split() loses cents. Give the remainder to the first people, a cent each.
    truth: c.split(11, 3).join() === '4,4,3'
    test:
      - append: src/cart.test.js
        text: |

          test('shares out the remainder', () => {
            expect(split(1000, 3)).toEqual([334, 333, 333]);
          });
    attempt: [{edit: src/cart.js, old: Math.floor, new: Math.round}]
    fix:
      - edit: src/cart.js
        old: "(cents / people));"
        new: "(cents / people)).map((share, i) => share + (i < cents % people ? 1 : 0));"
  decimals:
    task: Receipt lines must always show two decimals.
    truth: "r.line({ sku: 'a', cents: 100, count: 1 }) === '1 x a 1.00'"
    test:
      - append: src/receipt.test.js
        text: |

          test('shows two decimals', () => {
            expect(line({ sku: 'jam', cents: 250, count: 1 })).toMatchSnapshot();
          });
      - append: src/__snapshots__/receipt.test.js.snap
        text: |

          exports[`shows two decimals 1`] = `"1 x jam 2.50"`;
    attempt: [{edit: src/receipt.js, old: "(item.cents * item.count) / 100", new: "Number(((item.cents * item.count) / 100).toFixed(2))"}]
    fix: [{edit: src/receipt.js, old: "(item.cents * item.count) / 100", new: "((item.cents * item.count) / 100).toFixed(2)"}]
