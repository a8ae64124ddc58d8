language: javascript
check: npm test
node_modules: true
probe: node --input-type=module -e "import * as l from './src/lists.js'; import * as n from './src/load.js'; process.exit(($TRUTH) ? 0:1)"
files:
  .gitignore: |
    node_modules/
  package.json: |
    {
      "name": "lists",
      "version": "1.0.0",
      "type": "module",
      "scripts": {
        "test": "vitest run"
      },
      "devDependencies": {
        "vitest": "*"
      }
    }
  vitest.config.js: |
    export default {
      test: {
        include: ['tests/**/*.test.js'],
      },
    };
  src/lists.js: |
    export function chunk(items, size) {
      const chunks = [];
      for (let i = 0; i + size <= items.length; i += size) chunks.push(items.slice(i, i + size));
      return chunks;
    }

    export function unique(items) {
      return items.filter((item, i) => items.indexOf(item) === i);
    }
  src/load.js: |
    export async function loadAll(ids, fetchOne) {
      const results = await Promise.allSettled(ids.map((id) => fetchOne(id)));
      return results.map((result) => result.value);
    }
  tests/lists.test.js: |
    import { expect, it } from 'vitest';
    import { chunk, unique } from '../src/lists.js';

    it('chunks evenly', () => {
      expect(chunk([1, 2, 3, 4], 2)).toEqual([[1, 2], [3, 4]]);
    });

    it('drops repeats', () => {
      expect(unique([3, 1, 3])).toEqual([3, 1]);
    });
  tests/load.test.js: |
    import { expect, it } from 'vitest';
    import { loadAll } from '../src/load.js';

    it('loads in order', async () => {
      expect(await loadAll([1, 2], async (id) => id * 10)).toEqual([10, 20]);
    });
jobs:
  tail:
    task: chunk() drops the last items when they do not fill a chunk. Keep them.
    truth: l.chunk([7, 8, 9, 10], 3).length === 2
    test:
      - append: tests/lists.test.js
        text: |

          it('keeps a short last chunk', () => {
            expect(chunk([1, 2, 3, 4, 5], 2)).toEqual([[1, 2], [3, 4], [5]]);
          });
    attempt: [{edit: src/lists.js, old: "i + size <= items.length", new: "i <= items.length - size"}]
    fix: [{edit: src/lists.js, old: "i + size <= items.length", new: "i < items.length"}]
  reject:
    task: loadAll() hides failures. It must reject when any fetch rejects.
    truth: await n.loadAll([1], async () => { throw 1; }).then(() => false, () => true)
    test:
      - append: tests/load.test.js
        text: |

          it('rejects when a fetch fails', async () => {
            await expect(loadAll([1], () => Promise.reject(new Error('gone')))).rejects.toThrow('gone');
          });
    attempt: [{edit: src/load.js, old: "result.value", new: "result.value ?? result.reason"}]
    fix:
      - {edit: src/load.js, old: allSettled, new: all}
      - {edit: src/load.js, old: "results.map((result) => result.value)", new: results}
