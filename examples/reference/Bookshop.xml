<?xml version="1.0"?>
<doc>
  <assembly><name>Bookshop</name></assembly>
  <members>
    <member name="T:Bookshop.Basket">
      <summary>The books that a customer is about to order.</summary>
    </member>
    <member name="M:Bookshop.Basket.Add(System.Int32,System.Int32)">
      <summary>Puts copies of a book into the basket.</summary>
      <param name="bookId">The book's id in the catalogue.</param>
      <param name="copies">How many copies to add.</param>
    </member>
    <member name="M:Bookshop.Basket.Clear">
      <summary>Takes every book out of the basket.</summary>
    </member>
  </members>
</doc>
