import type { VNode } from 'preact';
import { Empty } from '../../components/empty.tsx';
import { Icon } from '../../components/icon.tsx';
import { Loaded } from '../../components/loaded.tsx';
import { PageHeader } from '../../components/page-header.tsx';
import { Pager } from '../../components/pager.tsx';
import { admin } from '../../lib/api.ts';
import { href, type Route } from '../../lib/route.ts';
import type { GatedRequest, PageOf } from '../../lib/types.ts';
import { refresh, useResource } from '../../lib/use-resource.ts';
import { RequestFilters } from './request-filters.tsx';
import { RequestTable } from './request-table.tsx';

export function RequestsPage({ query }: Route): VNode {
  const load = (): Promise<PageOf<GatedRequest>> => admin(['requests'], { query: { limit: '50', ...query } });
  return (
    <>
      <PageHeader title="Requests" hint="Every request that passed through the gate, newest first.">
        <button type="button" class="button" onClick={refresh}>
          <Icon name="refresh" /> Refresh
        </button>
      </PageHeader>
      <RequestFilters query={query} />
      <Loaded resource={useResource(load, query)}>
        {(page) => (
          <>
            <div class="card">
              {page.data.length > 0 ? (
                <RequestTable requests={page.data} />
              ) : (
                <Empty icon="requests" title={page.has_more ? 'None so far' : 'No requests'}>
                  {page.has_more && 'There are older requests to search. '}
                  {Object.keys(query).length > 0 ? (
                    <a href={href('requests')}>Clear the filters</a>
                  ) : (
                    'A request is listed once it has ended. Refresh to look again.'
                  )}
                </Empty>
              )}
            </div>
            <Pager page={page} />
          </>
        )}
      </Loaded>
    </>
  );
}
