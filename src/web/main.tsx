import '@mantine/core/styles.css';
import '@mantine/dropzone/styles.css';
import './styles/index.css';
import { MantineProvider } from '@mantine/core';
import { createRoot } from 'react-dom/client';
import { ImportQueue } from './import/import-queue.tsx';
import { Connection } from './service/connection.tsx';
import { ViewerProvider } from './service/viewer.tsx';
import { Shell } from './shell/shell.tsx';
import { theme } from './shell/theme.ts';
import { Boundary } from './ui/boundary.tsx';

const nonce = document.querySelector<HTMLElement>('meta[name=style-nonce]')?.nonce ?? '';

createRoot(document.getElementById('root') as HTMLElement).render(
  <MantineProvider theme={theme} defaultColorScheme="auto" getStyleNonce={() => nonce}>
    <Boundary>
      <Connection>
        <ViewerProvider>
          <ImportQueue>
            <Shell />
          </ImportQueue>
        </ViewerProvider>
      </Connection>
    </Boundary>
  </MantineProvider>,
);
