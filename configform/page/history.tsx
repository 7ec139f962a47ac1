import * as React from 'react';
import { Chart, OutcomeTable } from './chart.tsx';
import { formatNumber, type SlotProps, useAction, useAnswer, usePage } from './context.ts';
import { EntryView, useShowMore } from './entry.tsx';
import { Button, ConfirmButton, Notice, OfferButton, Select } from './parts.tsx';
import type { Activity, Choice, Text } from './wire.ts';

export function History({ activity, useSessions }: { activity: Activity } & SlotProps) {
  const { ask, say } = usePage();
  const [problem, run] = useAction();
  const sessions = useSessions?.(({ byId }) => byId) ?? {};
  const titles = Object.fromEntries(activity.sessions.map((id) => [id, sessions[id]?.title ?? '']));
  const records = formatNumber(activity.records);
  // Advice that has been taken stays, with its undo, only until Settings is closed.
  const advised = React.useRef(new Set<string | undefined>()).current;
  for (const { subject, change } of activity.offers) if (change) advised.add(subject);
  const offers = activity.offers.filter(({ subject }) => advised.has(subject));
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
        <div key={offer.subject} className="rg-notice rg-info" data-testid="advice">
          <OfferButton offer={offer} />
        </div>
      ))}
      <Chart days={activity.days} />
      {activity.byModel.length + activity.byRemedy.length > 0 && (
        <div className="rg-card rg-stack">
          <OutcomeTable heading={{ en: 'By model', zh: '按模型' }} rows={activity.byModel} />
          <OutcomeTable heading={{ en: 'By remedy', zh: '按对策' }} rows={activity.byRemedy} />
          <p className="rg-help">
            {say({
              en: `Counted from the records that are kept (${records}). An answer may be any reply, “I am stuck” included. Failed means that it happened again, or that the turn was ended.`,
              zh: `根据保留的 ${records} 条记录统计。“已作答”可以是任何回复，包括“我卡住了”；“失败”指问题再次出现，或回合被结束。`,
            })}
          </p>
        </div>
      )}
      {activity.records > 0 ? (
        <Records activity={activity} titles={titles} />
      ) : (
        <p className="rg-help">{say({ en: 'The history is empty.', zh: '暂无记录。' })}</p>
      )}
    </section>
  );
}

function Records({ activity, titles }: { activity: Activity; titles: Record<string, string> }) {
  const { say } = usePage();
  const [filter, setFilter] = React.useState({ search: '', rule: '', outcome: '' });
  const [limit, more] = useShowMore(10);
  const found = useAnswer('history', { ...filter, titles, limit });
  const search = say({ en: 'Session, model, rule or text', zh: '搜索会话、模型、规则或内容' });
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
      <div className="rg-line rg-wrap rg-start">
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
