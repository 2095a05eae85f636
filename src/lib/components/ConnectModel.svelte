<script lang="ts">
  import { page } from '$app/state';
</script>

<a class="link" href={page.data.caller?.role === 'admin' ? '/admin/providers' : '/docs/models'}>
  Connect a model
</a>
