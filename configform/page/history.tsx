import * as React from 'react';
import { Chart, RecoveryTable } from './chart.tsx';
import { formatNumber, useAction, useAnswer, usePage } from './context.ts';
import { EntryView, useShowMore } from './entry.tsx';
import { Button, ConfirmButton, Notice, OfferButton, Select } from './parts.tsx';
import type { Activity, Choice, Text } from './wire.ts';

export function History({ activity }: { activity: Activity }) {
  const { ask, say } = usePage();
  const [problem, run] = useAction();
  const records = formatNumber(activity.records);
  // Advice that has been taken stays, with its undo, only until Settings is closed.
  const advised = React.useRef(new Set<string | undefined>()).current;
  for (const { done, change } of activity.offers) if (!done) advised.add(change.model);
  const offers = activity.offers.filter(({ change }) => advised.has(change.model));
  return (
    <section className="rg-section" data-testid="history">
      <div className="rg-line rg-wrap">
        <h3>{say({ en: 'History', zh: '历史' })}</h3>
        <ConfirmButton
          text={{ en: 'Clear history', zh: '清空历史' }}
          warning={{
            en: 'Every record is erased for good, with the chart and the rows in your chats. The counters and the settings stay.',
            zh: '所有记录将被永久删除，图表和对话中的提示行也会消失。计数和设置不受影响。',
          }}
          yes={{ en: 'Erase', zh: '删除' }}
          act={() => run(ask('clearHistory', {}))}
        />
      </div>
      <Notice text={problem} />
      {offers.map((offer) => (
        <div key={offer.change.model} className="rg-notice rg-info" data-testid="advice">
          <OfferButton offer={offer} />
        </div>
      ))}
      <Chart days={activity.days} />
      {activity.byModel.length + activity.byRemedy.length > 0 && (
        <div className="rg-card rg-stack">
          <RecoveryTable heading={{ en: 'By model', zh: '按模型' }} rows={activity.byModel} />
          <RecoveryTable heading={{ en: 'By remedy', zh: '按对策' }} rows={activity.byRemedy} />
          <p className="rg-help">
            {say({
              en: `Counted from the records that are kept (${records}). Recovered means that real progress followed, out of those that either recovered or failed.`,
              zh: `根据保留的 ${records} 条记录统计。“已恢复”指随后有了真正的进展，分母只算已恢复和失败的次数。`,
            })}
          </p>
        </div>
      )}
      {activity.records > 0 ? (
        <Records activity={activity} />
      ) : (
        <p className="rg-help">{say({ en: 'The history is empty.', zh: '暂无记录。' })}</p>
      )}
    </section>
  );
}

function Records({ activity }: { activity: Activity }) {
  const { say } = usePage();
  const [filter, setFilter] = React.useState({ search: '', rule: '', outcome: '' });
  const [limit, more] = useShowMore(10);
  const found = useAnswer('history', { ...filter, limit });
  const search = say({ en: 'Session, model or text', zh: '搜索会话、模型或内容' });
  const select = (key: 'rule' | 'outcome', label: Text, all: Text, choices: Choice[]) => (
    <Select
      aria-label={say(label)}
      value={filter[key]}
      choices={[{ id: '', name: all }, ...choices]}
      choose={(id) => setFilter({ ...filter, [key]: id })}
    />
  );
  return (
    <>
      <div className="rg-filters">
        <input
          className="rg-input"
          type="search"
          aria-label={search}
          placeholder={search}
          value={filter.search}
          onChange={(event) => setFilter({ ...filter, search: event.target.value })}
        />
        {select('rule', { en: 'Rule', zh: '规则' }, { en: 'All rules', zh: '全部规则' }, activity.rules)}
        {select('outcome', { en: 'Outcome', zh: '结果' }, { en: 'All outcomes', zh: '全部结果' }, activity.outcomes)}
      </div>
      <p className="rg-help" role="status" data-testid="matches">
        {found &&
          Object.values(filter).some(Boolean) &&
          say({ en: `Matching records: ${found.total}`, zh: `符合条件的记录：${found.total} 条` })}
      </p>
      <ol className="rg-entries">
        {found?.entries.map((entry) => (
          <EntryView key={entry.id} entry={entry} />
        ))}
      </ol>
      {found && found.total > found.entries.length && <Button {...more} />}
    </>
  );
}
