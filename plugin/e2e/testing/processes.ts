// Finds engines among the running processes. POSIX only.

import { execFileSync } from 'node:child_process';

function liveProcesses(): { pid: number; parent: number; command: string }[] {
  const rows = execFileSync('ps', ['-A', '-o', 'pid=,ppid=,stat=,comm='], { encoding: 'utf8' }).trim().split('\n');
  return rows
    .map((row) => row.trim().split(/\s+/))
    .filter(([, , state]) => !state?.startsWith('Z'))
    .map(([pid, parent, , ...command]) => ({ pid: Number(pid), parent: Number(parent), command: command.join(' ') }));
}

/** Linux shortens a command's name to 15 characters. */
export function enginesOf(parentPid: number | undefined): number[] {
  return liveProcesses()
    .filter(({ parent, command }) => parent === parentPid && command.includes('dsh-repeat-guar'))
    .map(({ pid }) => pid);
}

export function isRunning(pid: number): boolean {
  return liveProcesses().some((live) => live.pid === pid);
}

export const POSIX_ONLY = { skip: process.platform === 'win32' && 'needs signals and shell scripts' };
