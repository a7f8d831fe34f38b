import { Dropzone } from '@mantine/dropzone';
import { Upload as UploadIcon } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { useViewer } from '../service/viewer.tsx';
import { useAddress } from '../shell/address.ts';
import { isIndexing, useSpaceStatus } from '../status/use-space-status.ts';
import { Notice } from '../ui/failure.tsx';
import { Empty, Page } from '../ui/page.tsx';
import { useImports } from './import-queue.tsx';
import { UploadList } from './upload-list.tsx';

export function ImportPage(): ReactNode {
  const { space, to } = useAddress();
  const { uploads, passedOver, add } = useImports();
  const isBehind = isIndexing(useSpaceStatus().data);
  const own = uploads.filter((upload) => upload.space === space);
  const unread = passedOver.get(space) ?? 0;
  if (useViewer().readOnly) {
    return (
      <Page title="Import">
        <Empty title="This key may only read">Sign out, and use one that may write.</Empty>
      </Page>
    );
  }
  return (
    <Page title="Import" lead={`Into “${space}”. Importing a file again adds only what is new.`}>
      <Dropzone
        className="dropzone"
        onDrop={add}
        useFsAccessApi={false}
        inputProps={{ 'aria-label': 'Files to import' }}
      >
        <div className="empty stack">
          <UploadIcon />
          <h2>Drop files or a folder here, or click to choose</h2>
          <p className="muted">
            Logs of agents such as Claude Code, Codex and Cursor; exports of chat apps such as ChatGPT, Claude.ai and
            Open WebUI; message lists; Markdown transcripts and notes.
          </p>
        </div>
      </Dropzone>
      {own.some(({ result }) => result) && (
        <Notice tone="info">
          <Link href={to('sessions')}>See the sessions</Link> or <Link href={to('search')}>search them</Link>.{' '}
          {isBehind && 'Indexing goes on in the background.'}
        </Notice>
      )}
      {own.length + unread > 0 && <UploadList uploads={own} passedOver={unread} />}
    </Page>
  );
}
