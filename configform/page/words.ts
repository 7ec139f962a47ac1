// The page's own words. Those of the settings come with the schema.
import type { Text } from './protocol.ts';

const both = (en: string, zh: string): Text => ({ en, zh });
const number = (count: number) => count.toLocaleString('en');

export const words = {
  title: both('Repeat Guard', '复读打断'),
  intro: both(
    'Cuts reasoning loops and spinning tool calls, and puts the agent back to work.',
    '打断思考中的复读和原地打转的工具调用，让智能体继续完成任务。',
  ),
  engine: both('Engine', '引擎'),

  interceptions: both('Interceptions', '拦截次数'),
  resetCounter: both('Reset counter', '计数清零'),
  since: (time: string) => both(`Since ${time}`, `自 ${time} 起`),

  imported: (labels: string, file: string) =>
    both(
      `Imported from the npm plugin dsh-repeat-guard: ${labels}. Its file, ${file}, is untouched.`,
      `已从 npm 插件 dsh-repeat-guard 导入：${labels}。它的文件 ${file} 未作改动。`,
    ),
  notImported: (label: string, fault: string) =>
    both(`Not imported from the npm plugin: ${label}. ${fault}`, `未能从 npm 插件导入“${label}”：${fault}`),
  dismiss: both('Dismiss', '知道了'),
  listSeparator: both(', ', '、'),

  save: both('Save', '保存'),
  replaceBroken: both('Save over the broken file', '覆盖损坏的文件并保存'),
  discard: both('Discard', '放弃修改'),
  saved: both('Saved. It applies now.', '已保存，立即生效。'),
  unsaved: both('Unsaved changes', '有未保存的修改'),
  notSaved: both('Not saved: see the marked settings.', '未保存，请检查标出的设置。'),
  useDefault: both('Use default', '恢复默认'),
  useDefaultFor: (label: string) => both(`Use default for ${label}`, `恢复默认：${label}`),
  changedCount: (count: number) => both(`${count} changed`, `${count} 项已修改`),
  conflict: (value: string) =>
    both(
      `While you were editing, this was changed elsewhere to: ${value}`,
      `在你编辑期间，这一项已在别处改为：${value}`,
    ),
  keepMine: both('Keep mine', '保留我的'),
  useTheirs: both('Use theirs', '采用别处的'),
  on: both('on', '开'),
  off: both('off', '关'),
  empty: both('(empty)', '（空）'),

  add: both('Add', '添加'),
  remove: (entry: string) => both(`Remove ${entry}`, `移除 ${entry}`),
  merged: both('Duplicates were merged.', '重复的条目已合并。'),
  noPunctuation: (phrase: string, example: string) =>
    both(
      `“${phrase}” has no closing punctuation, so it will not match “${example}”.`,
      `“${phrase}”末尾没有标点，因此不会匹配“${example}”。`,
    ),

  tryIt: both('Try it', '试一试'),
  tryHelp: both(
    'Paste some reasoning to see where the settings above, saved or not, would cut it.',
    '粘贴一段思考内容，看看按上面的设置（无论是否已保存）会在哪里打断。',
  ),
  notCut: both('This would not be cut.', '这段内容不会被打断。'),
  wouldCut: (at: number, keep: number) =>
    both(
      `Cut at character ${number(at)}, keeping the first ${number(keep)}.`,
      `会在第 ${number(at)} 个字符处打断，保留前 ${number(keep)} 个字符。`,
    ),
  cutHere: both('cut', '打断处'),

  history: both('History', '历史记录'),
  clearHistory: both('Clear history', '清空历史'),
  noHistory: both('The history is empty.', '暂无记录。'),
  showMore: both('Show more', '显示更多'),
  session: both('Session', '会话'),
  removePhrase: (phrase: string) => both(`Remove “${phrase}” from the phrases`, `从短句中移除“${phrase}”`),
  phraseRemoved: (phrase: string) => both(`“${phrase}” is no longer listed.`, `“${phrase}”已不在短句列表中。`),
  byDay: (days: number) => both(`Interceptions in the last ${days} days`, `最近 ${days} 天的拦截`),
  dayDetail: (date: string, cuts: number, recovered: number) =>
    both(`${date}: ${cuts} cut, ${recovered} recovered`, `${date}：打断 ${cuts} 次，恢复 ${recovered} 次`),
  share: (percent: number, recovered: number, known: number) =>
    both(
      `${percent}% recovered (${number(recovered)} of ${number(known)} with a known outcome)`,
      `恢复率 ${percent}%（已知结果 ${number(known)} 次，恢复 ${number(recovered)} 次）`,
    ),

  sessionCuts: (count: number) =>
    both(`Repeat Guard: ${number(count)} ${count === 1 ? 'cut' : 'cuts'}`, `复读打断：${number(count)} 次`),
};

export const states = {
  guarding: both('Guarding', '守护中'),
  observing: both('Observing only', '仅观察'),
  off: both('Off', '已关闭'),
  starting: both('Starting; not guarding yet', '正在启动，尚未守护'),
  down: both('Engine down; not guarding', '引擎已停止，未在守护'),
  unreachable: both('Status unknown: dsh does not answer', '状态未知：dsh 没有响应'),
  loading: both('Checking…', '正在检查…'),
};

/** Shown beside the interception count. */
export const otherCounts: Record<string, Text> = {
  note: both('Tool notes', '工具提醒'),
  refusal: both('Refusals', '拒绝调用'),
  continuation: both('Continuations', '催促继续'),
  limit: both('Limits reached', '达到上限'),
  observed: both('Observed', '仅观察'),
};

export const kinds: Record<string, Text> = {
  cut: both('Cut', '打断'),
  note: both('Tool note', '工具提醒'),
  refusal: both('Refusal', '拒绝调用'),
  continuation: both('Continuation', '催促继续'),
  limit: both('Limit', '达到上限'),
};

export const rules: Record<string, Text> = {
  phrase: both('listed phrase', '命中短句'),
  singing: both('singing', '碎句复读'),
  cycle: both('verbatim cycle', '逐字循环'),
  flood: both('flood', '字符刷屏'),
  'near-repeat': both('near repeat', '近似重复'),
  counter: both('counter', '计数循环'),
  length: both('longest thought', '思考过长'),
  repeat: both('repeated call', '重复调用'),
  'futile-retry': both('futile retry', '无效重试'),
  'no-progress': both('no progress', '毫无进展'),
  oscillation: both('oscillation', '来回打转'),
  polling: both('polling', '频繁轮询'),
  unfinished: both('unfinished turn', '回合未完成'),
  'output-limit': both('output limit', '输出达到上限'),
  'max-steps': both('steps per turn', '每轮步数'),
  'max-failures': both('failures in a row', '连续失败'),
};

export const outcomes: Record<string, Text> = {
  pending: both('No outcome yet', '暂无结果'),
  recovered: both('Recovered', '已恢复'),
  'looped-again': both('Looped again', '再次循环'),
  'gave-up': both('Gave up', '已放弃'),
  observed: both('Observed only', '仅观察'),
  interrupted: both('Interrupted', '被中断'),
};
